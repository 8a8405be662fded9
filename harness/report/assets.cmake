# Compiles the pages of the report and of the history into the harness.

set(page ${CMAKE_CURRENT_LIST_DIR}/page)
set(page_html page.html)
set(page_css theme.css layout.css charts.css)
# One script, in this order: each file may use those before it.
set(page_js lists.js format.js dom.js model.js scales.js plot.js case_charts.js case_dialog.js
            tables.js overview.js changes.js limits.js rankings.js stages.js machine.js main.js)
set(history_html history/page.html)
set(history_js lists.js format.js dom.js scales.js plot.js history/model.js history/charts.js
               history/main.js)

set(source "#include \"harness/report/page_assets.hpp\"\n")
foreach(part page_html page_css page_js history_html history_js)
  string(APPEND source "\nconstinit const std::string_view gpuharness::${part} = R\"asset(")
  foreach(name ${${part}})
    file(READ ${page}/${name} text)
    string(APPEND source "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page}/${name})
  endforeach()
  string(APPEND source ")asset\";\n")
endforeach()
file(CONFIGURE OUTPUT page_assets.cpp CONTENT "@source@" @ONLY)
target_sources(harness_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp)
