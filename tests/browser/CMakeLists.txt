gpuharness_tests(page page_test.cpp history_page_test.cpp chromium.cpp NEEDS browser)
