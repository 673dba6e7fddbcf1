kerf_unit_test(kit Kerf::kit)
