-- Checks of what callers send. Each refusal starts with the name of the field.
begin;
call imaging.find_postgis();

drop function imaging.read_polarisation(text, text);

create or replace function imaging.refuse(p_field text, p_cause text, p_hint text default 'See docs/imaging.md.')
returns void
language sql
return core.refuse('TG422', p_field || ' ' || p_cause, p_hint, p_field);

create or replace function imaging.in_range(
  p_field text, p_value double precision, p_least double precision, p_most double precision) returns double precision
language plpgsql as $$
begin
  if p_value not between p_least and p_most then
    perform imaging.refuse(p_field, format('must be from %s to %s, not %s', p_least, p_most, p_value));
  end if;
  return p_value;
end $$;

create or replace function imaging.short_text(p_field text, p_value text, p_longest integer) returns text
language plpgsql as $$
begin
  if length(p_value) > p_longest then
    perform imaging.refuse(p_field, format('has %s characters; the limit is %s', length(p_value), p_longest));
  end if;
  return nullif(btrim(p_value), '');
end $$;

create or replace function imaging.read_time(p_field text, p_time timestamptz) returns timestamptz
language plpgsql as $$
begin
  if p_time is null then
    perform imaging.refuse(p_field, 'is required');
  elsif p_time < '1900-01-01Z' or p_time >= '10000-01-01Z' then
    perform imaging.refuse(p_field, format('must be in the years 1900 to 9999, not %s', p_time));
  end if;
  return p_time;
end $$;

create or replace function imaging.read_survey_type(p_text text) returns imaging.survey_type
language plpgsql as $$
declare
  v_name constant text := upper(btrim(p_text));
begin
  if v_name is null or v_name not in ('OPTICS', 'RSA') then
    perform imaging.refuse('survey_type', format('must be OPTICS or RSA, not %L', left(p_text, 40)));
  end if;
  return v_name::imaging.survey_type;
end $$;

create or replace function imaging.read_polarisation(p_text text) returns text[]
language plpgsql as $$
begin
  if imaging.short_text('polarisation', p_text, 40) is null then
    return null;
  end if;
  return (
    select array_agg(distinct channel order by channel)
    from regexp_split_to_table(upper(p_text), '[\s+,;/_]+') channel
    where channel <> '');
end $$;
comment on function imaging.read_polarisation is
  'The channels of a polarisation: "vv/vh" and "VH+VV" are both {VH,VV}.';

revoke all on all routines in schema imaging from public;

commit;
