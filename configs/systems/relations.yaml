# The main network, labelling pairs that are given. See docs/relations.md.
context:
  speakers: false
pairs:
  layers: 0
  several: false
decoder: greedy
protocol: links
