"""The words that name a private part of a site, as patterns without accents or separators."""

NAMES = (
    "(?:log|sign)(?:in|on|out|off|up)|register|registration|auth|authenticate|authorize|oauth"
    "|openid|saml|sso|2fa|mfa|otp|password|passwd|myaccount|myprofile|account|billing|dashboard"
    "|admin|administrator|backoffice|controlpanel|cpanel|webmail|preview(?!s)"
    "|checkout|cart(?!s)|basket(?!s)|wishlist|payment|pay|invoice|orders|vieworder|myorder"
    "|order(?:received|pay|status|confirmation|complete|history|detail|tracking)"
    "|unsubscribe|optout|confirm|confirmation|verify|verification|activate"
    "|reset|invite|invitation|magiclink|thankyou"
    # German and Dutch
    "|anmelden|anmeldung|abmelden|(?:ein|aus|in|uit)loggen|registrieren|passwort|kennwort|warenkorb"
    "|kasse|(?:kunden|benutzer)?konto|bestellung(?:en)?|rechnung(?:en)?"
    "|aanmelden|afmelden|wachtwoord|winkelwagen|winkelmand|afrekenen"
    # French
    "|(?:de)?connexion|seconnecter|motdepasse|panier(?!s)|commande|paiement|compte|facture"
    "|desinscription|desabonnement"
    # Spanish, Portuguese and Italian
    "|(?:iniciar|cerrar)sesion|registrarse|contrasena|carrito|cuenta|finalizarcompra|pedido|factura"
    "|entrar|senha|carrinho|minhaconta|pagamento|accedi|carrello|cassa|fattura"
    # Polish, Swedish, Turkish, Russian, Chinese and Japanese
    "|logowanie|(?:za|wy)loguj|koszyk|zamowienie|logga(?:in|ut)|varukorg|kassa"
    "|giris|sepet|hesabim|odeme|korzina|корзина|вход|登录|购物车|ロクイン|カート"
)
FILLERS = (
    "my|your|user|customer|client|member|staff|site|web|wp|secure|special|shopping|shop|store|guest"
    "|new|lost|forgot|forgotten|change|recover|recovery|create|edit|view|show|add|to|do|accept"
    "|email|order|form|panel|area|step|process|callback|success|done|complete|failed|[0-9]"
    "|setting|newsletter|post|mein|vergessen|mijn|vergeten|mon|mes|oublie|mi|recuperar|moje"
)
"""Words that may stand beside a name."""
