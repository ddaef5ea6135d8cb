"""ATRR, the detector with an adaptive text region representation: Wang et al., CVPR 2019."""
