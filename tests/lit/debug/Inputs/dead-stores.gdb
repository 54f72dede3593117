break look
continue
up
print count
print at
continue
up
print count
print at
continue
up
print count
print at
continue
up
print count
print at
