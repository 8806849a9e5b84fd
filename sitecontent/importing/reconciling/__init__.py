"""How what a source gives now relates to what is stored: keys, twins, links and differences."""
