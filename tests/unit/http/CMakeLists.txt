kerf_unit_test(http kerf_host)
add_dependencies(http_test shell_plugin)
