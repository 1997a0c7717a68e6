select failing_since from core.job where false;
