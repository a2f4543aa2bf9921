"""The systems of Cho et al. (2020) and of Liu and Chen (2019), and their comparison."""
