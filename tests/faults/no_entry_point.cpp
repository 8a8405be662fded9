// A library that is no plugin.
extern "C" __attribute__((visibility("default"))) int some_other_function() { return 0; }
