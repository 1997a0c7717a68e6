begin;

drop function
  imaging.api_stapi_statuses, imaging.api_stapi_orders, imaging.stapi_page_links, imaging.api_stapi_create_order,
  imaging.api_stapi_order, imaging.stapi_order, imaging.stapi_statuses, imaging.stapi_filter,
  imaging.refuse_in_stapi_names, imaging.stapi_vertices_in_page, imaging.stapi_area_text, imaging.stapi_geometry,
  imaging.stapi_link;

commit;
