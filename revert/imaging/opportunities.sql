begin;

drop trigger wake_forecasts on imaging.request;
drop function imaging.wake_forecasts, imaging.keep_forecast, imaging.area_to_forecast;
drop view imaging.opportunity, imaging.unmeetable_request, imaging.current_forecast, imaging.forecast_need;

commit;
