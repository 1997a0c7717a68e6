"""One module per `tgu` command, each exporting `command`."""
