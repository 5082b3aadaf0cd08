"""Following a player by mail: the form, and the two pages that a message links to."""

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from federation.accounts.links import self_service_is_on
from federation.accounts.throttling import client_address
from federation.models import Player
from federation.pages import Gone, posted, refusals_on, render_form
from ratings.following import follows
from ratings.visibility import public_players


@never_cache
def follow(request: HttpRequest, public_id: str) -> HttpResponse:
    player = get_object_or_404(Player, public_id=public_id).survivor
    if not (self_service_is_on() and public_players().filter(pk=player.pk, erased=False).exists()):
        raise Http404
    form = follows.FollowForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            address, client = form.cleaned_data["address"], client_address(request) or ""
            language = get_language() or settings.LANGUAGE_CODE
            follows.ask_to_follow(player, address, language=language, client=client)
            text = _(
                "Look in your mail, and confirm within three days. No message comes if the "
                "address already follows this player, or was given more than %(most)s times in "
                "a day."
            )
            messages.success(request, text % {"most": follows.PER_MAILBOX_A_DAY})
            return redirect("follow", player.public_id)
    note = _(
        "Get a message when new results of %(player)s are rated, at most one a day. Your address "
        "is shown to nobody, and every message has a link that ends them."
    )
    title, button = _("Tell me by mail"), _("Send")
    return render_form(request, form, title, button, back=player, note=note % {"player": player})


@never_cache
def confirm_follow(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST confirms, since mail scanners fetch every link."""
    if not (found := follows.follow_of_link(token)):
        raise Gone(_("This link is no longer valid. You can ask again on the player's page."))
    if request.method == "POST":
        follows.confirm_follow(found)
        return redirect("confirm_follow", token)
    context = {"follow": found, "player": found.player.survivor}
    return render(request, "ratings/following/confirm.html", context)


@csrf_exempt
@never_cache
def unfollow(request: HttpRequest, token: str) -> HttpResponse:
    """A mail program's POST has no cookie and may get no redirect (RFC 8058): the token decides."""
    found = follows.follow_of_link(token)
    if found and request.method == "POST":
        follows.end_follow(found)
        found = None
    context = {"player": found and found.player.survivor}
    return render(request, "ratings/following/unfollow.html", context)
