break main
continue
set $steps = 11
while $steps--
  next
end
