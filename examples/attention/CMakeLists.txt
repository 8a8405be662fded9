cmake_minimum_required(VERSION 3.22)
project(attention LANGUAGES CXX)

find_package(gpuharness REQUIRED)
gpuharness_add_plugin(attention attention.cu)
