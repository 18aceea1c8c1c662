add_library(parts OBJECT part.cu)
