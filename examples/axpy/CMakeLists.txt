cmake_minimum_required(VERSION 3.22)
project(axpy LANGUAGES CXX)

find_package(gpuharness REQUIRED)
gpuharness_add_plugin(axpy axpy.cu)
