break main
continue
print two(1, 1)
print kept(1, 1, 1, 1, 1, 1)
print six(1, 1, 1, 1, 1, 1)
