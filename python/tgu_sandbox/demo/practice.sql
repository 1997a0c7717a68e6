-- Trouble to practise on. Each call leaves an instruction for the demo process, and returns once it is carried out.
create table sandbox.instruction (
  instruction_id bigint generated always as identity primary key,
  verb           text not null,
  service        text,
  length         interval
);

create procedure sandbox.ask(p_verb text, p_service text default null, p_length interval default null)
language plpgsql as $$
declare
  v_instruction_id bigint;
begin
  if p_verb in ('take_down', 'bring_up') and lower(p_service) in ('ballistics', 'nsi', 'gateway') is not true then
    raise exception 'there is no service %', quote_nullable(p_service)
    using errcode = 'TG422', hint = 'Name ballistics, nsi or gateway.';
  elsif p_verb = 'fast_forward' and p_length between '1 second' and '30 days' is not true then
    raise exception 'the clock moves on by 1 second to 30 days, not by %', p_length using errcode = 'TG422';
  end if;

  insert into sandbox.instruction (verb, service, length) values (p_verb, lower(p_service), p_length)
  returning instruction_id into v_instruction_id;
  loop
    commit;
    exit when not exists (select from sandbox.instruction where instruction_id = v_instruction_id);
    perform pg_sleep(0.05);
  end loop;
end $$;

create procedure sandbox.lose_next_decision()
language plpgsql as $$ begin call sandbox.ask('lose_next_decision'); end $$;
comment on procedure sandbox.lose_next_decision is 'The next process starts, and its decision never comes.';

create procedure sandbox.stage_ambiguous_start()
language plpgsql as $$
declare
  v_asked_at constant timestamptz := core.now();
begin
  call sandbox.ask('lose_next_start');
  while not exists (select from tgu.plan_issue_attempt where status = 'AMBIGUOUS' and created_at >= v_asked_at) loop
    if core.now() > v_asked_at + interval '1 day' then
      raise exception 'no plan was issued in a simulated day'
      using errcode = 'TG409', hint = 'See ops.attention. The next start will still be lost.';
    end if;
    call sandbox.ask('fast_forward', p_length => '20 minutes');
  end loop;
  raise notice 'It is now %. See ops.attention.', date_trunc('second', core.now());
end $$;
comment on procedure sandbox.stage_ambiguous_start is
  'Every call of the next start is lost, and the clock moves on until it is AMBIGUOUS. Its process never started.';

create procedure sandbox.take_down(service text)
language plpgsql as $$ begin call sandbox.ask('take_down', service); end $$;
comment on procedure sandbox.take_down is 'ballistics and nsi answer HTTP 500; gateway closes its port.';

create procedure sandbox.bring_up(service text)
language plpgsql as $$ begin call sandbox.ask('bring_up', service); end $$;
comment on procedure sandbox.bring_up is 'Undoes take_down.';

create procedure sandbox.fast_forward(length interval)
language plpgsql as $$
begin
  call sandbox.ask('fast_forward', p_length => length);
  raise notice 'It is now %.', date_trunc('second', core.now());
end $$;
comment on procedure sandbox.fast_forward is 'Moves the clock on, stopping for the pods whenever a plan is due.';

revoke all on function sandbox.set_clock, sandbox.travel from public;
grant usage on schema sandbox to tgu_operator;
grant select, insert on sandbox.instruction to tgu_operator;
