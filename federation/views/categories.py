"""The officer's pages for categories."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.changes import log
from federation.database import writing
from federation.models import Category, Change, Player, Role
from federation.pages import posted, refusals_as_messages, render_form, writing_if_posted
from federation.players.categories import add_to_category, delete_category, take_out_of_category
from federation.players.picking import ManyPlayersForm
from federation.players.title_forms import CategoryForm


@requires(Role.OFFICER)
def categories(request: StaffRequest) -> HttpResponse:
    size = Count("players", filter=Q(players__player__merged_into=None))
    counted = Category.objects.annotate(size=size).order_by("name")
    return render(request, "federation/categories.html", {"categories": counted})


@requires(Role.OFFICER)
def edit_category(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    with writing_if_posted(request):
        category = get_object_or_404(Category, pk=pk) if pk else None
        if category and "delete" in request.POST:
            with refusals_as_messages(request):
                delete_category(category, by=request.user)
            return redirect("categories")
        former = [category.name] if category else []
        form = CategoryForm(posted(request), instance=category)
        if form.is_valid():
            saved = form.save()
            if form.is_edited:
                log(Change.What.SETTINGS, by=request.user, reason=" → ".join([*former, saved.name]))
            return redirect("category", saved.pk)
    title = _("Category") if category else _("New category")
    return render_form(request, form, title, _("Save"), template="federation/category_form.html")


@requires(Role.OFFICER)
def category(request: StaffRequest, pk: int) -> HttpResponse:
    """Who is in a category, with a form that adds or takes out many."""
    found = get_object_or_404(Category, pk=pk)
    form = ManyPlayersForm(posted(request))
    if form.is_valid():
        with writing():
            found = get_object_or_404(Category, pk=pk)
            if request.POST.get("do") == "take-out":
                count = take_out_of_category(found, form.players, by=request.user)
                text = _("Taken out: %(count)s of the %(chosen)s chosen.")
            else:
                count = add_to_category(found, form.players, by=request.user)
                text = _("Added: %(count)s of the %(chosen)s chosen.")
        messages.success(request, text % {"count": count, "chosen": len(form.players)})
        return redirect("category", pk)
    players = Player.objects.current().filter(categories__category=found).select_related("club")
    page = Paginator(players, 100).get_page(request.GET.get("page"))
    context = {"category": found, "form": form, "page": page}
    return render(request, "federation/category.html", context)
