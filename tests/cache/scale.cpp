// A library that the reference needs.
extern "C" double cached_scale() { return 2; }
