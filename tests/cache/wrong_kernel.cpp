#include "tests/cache/slow.hpp"

void kernel(const Slow& op, gh::Launch& on) { op.write(on, 3); }
