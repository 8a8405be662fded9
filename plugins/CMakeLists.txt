add_subdirectory(lattice)
add_subdirectory(scan)
add_subdirectory(timer)
