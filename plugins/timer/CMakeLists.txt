gpuharness_plugin(timer plugin.cpp spin.cu)
