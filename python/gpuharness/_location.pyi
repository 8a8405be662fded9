# CMake writes _location.py. The paths are relative to the folder of that file.
LIBRARY: str
COMMAND: str
