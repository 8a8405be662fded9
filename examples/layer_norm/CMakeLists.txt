cmake_minimum_required(VERSION 3.22)
project(layer_norm LANGUAGES CXX)

find_package(gpuharness REQUIRED)
gpuharness_add_plugin(layer_norm layer_norm.cu)
