select inactive_during from tgu.spacecraft_snapshot where false;
