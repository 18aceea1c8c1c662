- id: launchlint
  name: launchlint
  description: Checks what crosses from host to device at CUDA kernel launches
  language: script
  entry: integrations/pre-commit
  files: '(\.(cu|cuh|c|cc|cpp|cxx|h|hh|hpp|hxx|H|inl|inc|ipp|tpp|tcc)|(^|/)\.launchlint\.ya?ml)$'
  require_serial: true
