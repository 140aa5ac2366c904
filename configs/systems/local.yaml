# Logistic regression over pairs, after Asher et al. (2016). See docs/systems.md.
decoder: mst
