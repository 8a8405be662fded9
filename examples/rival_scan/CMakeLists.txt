cmake_minimum_required(VERSION 3.22)
project(rival_scan LANGUAGES CXX)

find_package(gpuharness REQUIRED)
gpuharness_add_plugin(rival_scan rival_scan.cu)
