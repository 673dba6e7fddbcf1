kerf_unit_test(editing kerf_host Kerf::kit Boost::json rapidcheck)
set_tests_properties(unit/editing PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=400")
