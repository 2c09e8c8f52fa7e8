"""The optimized Mahalanobis-Taguchi system of Xiao, Fu, Shi and Wen (2020)."""
