"""One pass over a site. `site_pass` leads it, and the other modules each do a part."""
