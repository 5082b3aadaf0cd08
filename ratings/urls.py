from django.urls import include, path

urlpatterns = [
    path("api/", include("ratings.api.urls")),
    path("", include("ratings.views.public.urls")),
    path("", include("ratings.views.staff.urls")),
]
