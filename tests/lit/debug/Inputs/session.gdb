break measure
continue
print *shape
print box.corners[1]
break observe
continue
continue
backtrace
up
print width
print margin
up
print i
print total
print last
print calls
delete
break observe if value == 100
continue
up
info args
finish
