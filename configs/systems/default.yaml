# The default system is the schema's defaults.
{}
