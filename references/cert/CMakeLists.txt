add_library(cert_reference STATIC clearance.cpp record.cpp)
