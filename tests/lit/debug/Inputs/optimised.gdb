break stop
continue
backtrace
up
print doubled
print pair
continue
backtrace
up
print doubled
continue
up
print fixed
print flag
