cmake_minimum_required(VERSION 3.22)
project(plain_c LANGUAGES C)

find_package(gpuharness REQUIRED)
gpuharness_add_plugin(plain_c plain_c.c)
