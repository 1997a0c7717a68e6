select publish_plan_events from tgu.settings;
