"""What `trickrules check`, `format` and `new` do. Private to trickrules."""
