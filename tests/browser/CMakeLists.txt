gpuharness_tests(page page_test.cpp chromium.cpp NEEDS browser)
