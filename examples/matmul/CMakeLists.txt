cmake_minimum_required(VERSION 3.22)
project(matmul LANGUAGES CXX)

find_package(gpuharness REQUIRED)
gpuharness_add_plugin(matmul matmul.cu CUDA_LIBRARIES CUDA::cublas)
