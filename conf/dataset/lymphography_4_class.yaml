# @package dataset.lymphography_4_class
openml: 10
target: class
classes: [normal, metastases, malign_lymph, fibrosis]
drop: []
keep: []
citation: >-
  Zwitter and Soklic (1988). Lymphography. University Medical Centre, Ljubljana; UCI Machine
  Learning Repository.
pinned:
  files: [lymphography-4-class.arff]
  rows: 148
  features: 18
  target: class
  values: "aa3b45286afbb53d"
  sha256:
    - eca155d42fad7268b1a7b19a5799aa81e64c433ba0b5535cf9b5da497cdbe040
  columns: [
    lymphatics, block_of_affere, bl_of_lymph_c, bl_of_lymph_s, by_pass, extravasates,
    regeneration_of, early_uptake_in, lym_nodes_dimin, lym_nodes_enlar, changes_in_lym,
    defect_in_node, changes_in_node, changes_in_stru, special_forms, dislocation_of,
    exclusion_of_no, no_of_nodes_in, class
  ]
  counts:
    class: {normal: 2, metastases: 81, malign_lymph: 61, fibrosis: 4}
    lymphatics: {normal: 2, arched: 67, deformed: 46, displaced: 33}
    block_of_affere: {"no": 66, "yes": 82}
    bl_of_lymph_c: {"no": 122, "yes": 26}
    bl_of_lymph_s: {"no": 141, "yes": 7}
    by_pass: {"no": 112, "yes": 36}
    extravasates: {"no": 73, "yes": 75}
    regeneration_of: {"no": 138, "yes": 10}
    early_uptake_in: {"no": 44, "yes": 104}
    changes_in_lym: {bean: 6, oval: 77, round: 65}
    defect_in_node: {"no": 3, lacunar: 49, lac_margin: 46, lac_central: 50}
    changes_in_node: {"no": 6, lacunar: 42, lac_margin: 75, lac_central: 25}
    changes_in_stru: {
      "no": 2, grainy: 14, drop_like: 19, coarse: 31, diluted: 28, reticular: 2, stripped: 7,
      faint: 45
    }
    special_forms: {"no": 28, chalices: 43, vesicles: 77}
    dislocation_of: {"no": 50, "yes": 98}
    exclusion_of_no: {"no": 31, "yes": 117}
