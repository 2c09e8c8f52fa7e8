# @package dataset.page_blocks
openml: 30
target: class
classes: ["1", "2", "3", "4", "5"]
drop: []
keep: []
citation: >-
  Malerba (1995). Page Blocks Classification. UCI Machine Learning Repository.
pinned:
  files: [page-blocks.arff]
  rows: 5473
  features: 10
  target: class
  values: "dc3d6bc025850bf9"
  columns: [
    height, lenght, area, eccen, p_black, p_and, mean_tr, blackpix, blackand, wb_trans, class
  ]
  counts:
    class: {"1": 4913, "2": 329, "3": 28, "4": 88, "5": 115}
