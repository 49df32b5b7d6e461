- id: unrecurse-check
  name: no recursion in CUDA device code
  description: Lists each recursive device function. Needs unrecurse on the PATH.
  entry: unrecurse --check
  language: system
  files: \.(cu|cuh)$
  # One process lists a shared header's cycles once, and uses every core itself.
  require_serial: true
