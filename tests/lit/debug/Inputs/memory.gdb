break look
continue
up
info locals
continue
up
info locals
