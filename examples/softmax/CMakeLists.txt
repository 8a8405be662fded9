cmake_minimum_required(VERSION 3.22)
project(softmax LANGUAGES CXX)

find_package(gpuharness REQUIRED)
gpuharness_add_plugin(softmax softmax.cu)
