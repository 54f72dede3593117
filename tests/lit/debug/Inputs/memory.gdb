break look
continue
up
info locals
