begin;

drop function imaging.explain_refusal, imaging.awaited_limits, imaging.is_fit, imaging.not_assumed,
  imaging.unchecked_limits, imaging.failed_limits, imaging.sun_angle, imaging.calculated_sun, imaging.sun_elevation;

commit;
